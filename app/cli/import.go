package cli

import "errors"

type importCmd struct{}

func (*importCmd) Run() error { return errors.New("this build cannot import") }
