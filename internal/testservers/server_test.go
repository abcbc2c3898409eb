package testservers

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"
)

func TestPostgresKeepsItsDataAndAddressOverARestart(t *testing.T) {
	t.Parallel()
	p := NewPostgres(t)
	url, err := p.NewDatabase()
	require.NoError(t, err)

	p.Stop()
	_, err = pgx.Connect(t.Context(), url)
	require.Error(t, err)

	require.NoError(t, p.Start())
	require.NoError(t, p.DropDatabase(url))
}

func TestRedisAsksForTLSAndItsPassword(t *testing.T) {
	t.Parallel()
	r := NewRedis(t, RedisOptions{Password: "p@ss/word", TLS: true})
	options, err := redis.ParseURL(r.URL)
	require.NoError(t, err)
	require.NotNil(t, options.TLSConfig)

	for password, accepted := range map[string]bool{options.Password: true, "": false} {
		client := redis.NewClient(&redis.Options{Addr: options.Addr, Password: password, TLSConfig: r.TLSConfig})
		err := client.Ping(t.Context()).Err()
		require.Equal(t, accepted, err == nil, "password %q: %v", password, err)
		require.NoError(t, client.Close())
	}
}

func TestAServerEndsWithAKilledParent(t *testing.T) {
	t.Parallel()
	if os.Getenv("TESTSERVERS_PARENT") == "1" {
		m := NewMemcached(t)
		fmt.Println(m.Addr, m.dir)
		_, _ = io.Copy(io.Discard, os.Stdin)
		return
	}
	Program(t, "memcached", "memcached")
	parent := exec.Command(os.Args[0], "-test.run", t.Name())
	parent.Env = append(os.Environ(), "TESTSERVERS_PARENT=1")
	_, err := parent.StdinPipe()
	require.NoError(t, err)
	stdout, err := parent.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, parent.Start())
	var addr, dir string
	_, err = fmt.Fscan(bufio.NewReader(stdout), &addr, &dir)
	require.NoError(t, err)
	require.DirExists(t, dir)

	require.NoError(t, parent.Process.Kill())
	require.Error(t, parent.Wait())

	require.Eventually(t, func() bool {
		_, statErr := os.Stat(dir)
		_, dialErr := net.Dial("tcp", addr)
		return statErr != nil && dialErr != nil
	}, startTimeout, 50*time.Millisecond)
}
