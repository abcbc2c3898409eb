package cli

import (
	"cmp"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"

	"github.com/mattn/go-sqlite3"
)

// release is set when a release archive is built. Other builds give the version that Go derives from git.
var release string

type versionCmd struct{}

func (*versionCmd) Run() error {
	build, _ := debug.ReadBuildInfo()
	sqlite, _, _ := sqlite3.Version()
	_, err := fmt.Fprintf(os.Stdout, "orderd %s (%s, SQLite %s, %s/%s)\n",
		cmp.Or(release, build.Main.Version), runtime.Version(), sqlite, runtime.GOOS, runtime.GOARCH)
	return err
}
