package commit

import "crypto/sha256"

// Key is an idempotency key, bound to its actor and its request. The zero Key is a request without one.
type Key struct {
	actor, name string
	fingerprint [sha256.Size]byte
}

// NewKey binds a key's name to the actor that sent it, and to the request, in a form that every repeat shares.
func NewKey(actor, name string, request []byte) Key { return Key{actor, name, sha256.Sum256(request)} }

// Given reports whether the request has a key.
func (k Key) Given() bool { return k.name != "" }

// lockName is one that no lease can have, as those hold no line break.
func (k Key) lockName() string { return "key\n" + k.name + "\n" + k.actor }
