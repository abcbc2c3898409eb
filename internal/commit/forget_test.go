package commit

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orderd/internal/store"
	"orderd/internal/testservers"
	"orderd/problem"
)

func TestAForgottenKeyHoldsNothingOfThePersonAndStillStopsARepeat(t *testing.T) {
	schema, err := os.ReadFile("../../schema.sql")
	require.NoError(t, err)
	for name, source := range map[string]func(testing.TB) string{
		"sqlite":   func(tb testing.TB) string { return filepath.Join(tb.TempDir(), "orderd.db") },
		"postgres": testservers.PostgresURL,
	} {
		t.Run(name, func(t *testing.T) {
			db, err := store.Open(t.Context(), store.Options{Source: source(t), Schema: string(schema), Create: true})
			require.NoError(t, err)
			defer db.Close()
			changes := 0
			write := func(key Key, subject, body string) error {
				respond := func() (Response, error) { return Response{Status: 201, Body: []byte(body), Subject: subject}, nil }
				return New(db, nil, nil).Run(t.Context(), &Call{Key: key, Respond: respond}, Write{Change: func(*store.Tx) error {
					changes++
					return nil
				}})
			}
			long := `"` + strings.Repeat("Zoë ", minPart) + `"`
			others := `{"id":8,"a":` + strings.ReplaceAll(long, "Z", "J") + `,"b":1,"c":[` + strings.Repeat("1,", minPart) + `1]}`
			keys := []struct {
				key                   Key
				subject, body, replay string
			}{
				{NewKey("shop", "Zoë's cart", nil), "order:7", `{"id":7,"name":` + long + `}`, `{"id":7,"erased":true}`},
				{NewKey("customer:Zoë", "k", nil), "order:9", `{"name":"Zoë"}`, `{"erased":true}`},
				{NewKey("shop", "k", nil), "order:8", others, others},
			}
			for _, k := range keys {
				require.NoError(t, write(k.key, k.subject, k.body))
			}
			for range 2 {
				require.NoError(t, db.Write(t.Context(), func(tx *store.Tx) error { return Forget(tx, []string{"order:7", "order:9"}) }))
			}

			var stored []string
			require.NoError(t, db.Read(t.Context()).Select(&stored,
				`SELECT actor || name || body FROM idempotency_keys UNION ALL SELECT body FROM answer_parts`))
			assert.NotContains(t, strings.Join(stored, ""), "Zoë")
			for _, k := range keys {
				var repeat *RepeatError
				require.ErrorAs(t, write(k.key, k.subject, k.body), &repeat)
				assert.Equal(t, 201, repeat.Status)
				assert.Equal(t, k.replay, string(repeat.Body))
			}
			assert.True(t, problem.IdempotencyKeyReused.Matches(write(NewKey("customer:Zoë", "k", []byte("another")), "", "{}")))
			assert.Equal(t, len(keys), changes)
		})
	}
}
