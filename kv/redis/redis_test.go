package redis_test

import (
	"bytes"
	"io"
	"net"
	"os"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	goredis "github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"orderd/internal/testservers"
	"orderd/kv"
	"orderd/kv/redis"
)

func TestTLSAndPasswords(t *testing.T) {
	options := testservers.RedisOptions{Password: "p@ss/word", TLS: true}
	trusted, stranger := testservers.NewRedis(t, options), testservers.NewRedis(t, options)
	t.Setenv("SSL_CERT_FILE", trusted.CertFile)

	require.NoError(t, open(t, trusted.URL).Update(t.Context(), "key", appendMark))
	require.ErrorContains(t, open(t, stranger.URL).Ping(t.Context()), "certificate")
	require.ErrorContains(t, open(t, "rediss://"+trusted.Addr).Ping(t.Context()), "NOAUTH")
	require.ErrorContains(t, open(t, "rediss://:wrong@"+trusted.Addr).Ping(t.Context()), "WRONGPASS")
}

func TestTheManualsACLIsEnough(t *testing.T) {
	manual, err := os.ReadFile("../../docs/stores.md")
	require.NoError(t, err)
	var command []any
	for word := range bytes.FieldsSeq(regexp.MustCompile(`ACL SETUSER .*`).Find(manual)) {
		command = append(command, string(word))
	}
	server := testservers.NewRedis(t, testservers.RedisOptions{})
	admin := goredis.NewClient(&goredis.Options{Addr: server.Addr})
	defer admin.Close()
	require.NoError(t, admin.Do(t.Context(), command...).Err())

	store := open(t, "redis://orderd:PASSWORD@"+server.Addr+"/2")
	require.NoError(t, store.Ping(t.Context()))
	require.NoError(t, store.Update(t.Context(), "key", appendMark))
	require.NoError(t, store.Update(t.Context(), "key", func([]byte, time.Time) (kv.Record, bool) { return kv.Record{}, true }))
	refused, err := admin.Do(t.Context(), "ACL", "LOG").Slice()
	require.NoError(t, err)
	require.Empty(t, refused)
}

func TestAMalformedURLIsRefusedWithoutItsPassword(t *testing.T) {
	for _, address := range []string{
		"redis://:hunter2%zz@127.0.0.1",
		"redis://:hunter2/x@127.0.0.1",
		"redis://:12/hunter2@127.0.0.1",
		"redis://:12?hunter2@127.0.0.1",
		"redis://:hunter2@127.0.0.1:port",
		"redis://:hunter2@127.0.0.1/db",
	} {
		_, err := redis.Open(address)
		require.ErrorContains(t, err, "Redis URL", address)
		require.NotContains(t, err.Error(), "hunter2")
	}
}

func TestAWriteWhoseAnswerIsLostIsNotRepeated(t *testing.T) {
	server := testservers.NewRedis(t, testservers.RedisOptions{})
	direct := open(t, server.URL)
	require.NoError(t, direct.Update(t.Context(), "key", appendMark))

	lossy := open(t, "redis://"+loseFirstScriptAnswer(t, server.Addr)+"?max_retries=5")
	require.ErrorIs(t, lossy.Update(t.Context(), "key", appendMark), kv.ErrUnavailable)

	require.NoError(t, direct.Update(t.Context(), "key", func(old []byte, _ time.Time) (kv.Record, bool) {
		if string(old) != "xx" {
			t.Errorf("two updates left %q", old)
		}
		return kv.Record{}, false
	}))
}

// loseFirstScriptAnswer is a proxy that lets the first script run, and then hangs up in place of its answer.
func loseFirstScriptAnswer(t *testing.T, target string) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { listener.Close() })
	var scripts atomic.Int64
	relay := func(client, server net.Conn) {
		defer client.Close()
		defer server.Close()
		var lose atomic.Bool
		go io.Copy(writerFunc(func(request []byte) (int, error) { //nolint:errcheck // It ends when either side hangs up.
			lose.Store(bytes.Contains(request, []byte("evalsha")) && scripts.Add(1) == 1)
			return server.Write(request)
		}), client)
		_, _ = io.Copy(writerFunc(func(answer []byte) (int, error) {
			if lose.Load() {
				return 0, io.EOF
			}
			return client.Write(answer)
		}), server)
	}
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			if server, err := net.Dial("tcp", target); err == nil {
				go relay(client, server)
			}
		}
	}()
	return listener.Addr().String()
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

func appendMark(old []byte, now time.Time) (kv.Record, bool) {
	return kv.Record{Value: []byte(strings.Repeat("x", len(old)+1)), Expires: now.Add(time.Hour)}, true
}

func open(t *testing.T, address string) kv.Store {
	t.Helper()
	store, err := redis.Open(address)
	require.NoError(t, err)
	t.Cleanup(func() { store.Close() })
	return store
}
