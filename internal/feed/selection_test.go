package feed

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"orderd/internal/access"
	"orderd/internal/events"
)

func TestSetsOfTypesShareTheirStatements(t *testing.T) {
	const types = 10
	for _, role := range []access.Role{access.Admin, access.Customer} {
		texts := map[string]bool{}
		for set := 1; set < 1<<types; set++ {
			s := selection{caller: &access.Caller{Role: role}}
			for i, kind := range events.Types[:types] {
				if set&(1<<i) != 0 {
					s.types = append(s.types, kind)
				}
			}
			text, _ := s.query(0, 1, 1)
			texts[text] = true
		}
		assert.LessOrEqual(t, len(texts), 2*types)
	}
}
