package commit

// Forgotten returns the key in the form that Forget leaves, for a write whose key's name must never be stored.
func (k Key) Forgotten() Key {
	if k.Given() {
		k.name, k.actor = k.forgottenName(), ""
	}
	return k
}
