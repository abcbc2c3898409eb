package tests

import (
	"encoding/csv"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orderd/tests/harness"
)

// exportedMoney checks that both exports of a list hold its rows, in its order, and returns the CSV's cells by column.
func exportedMoney(t *testing.T, c *harness.Cluster, list string, count int) map[string][]string {
	t.Helper()
	reader := c.As("reader")
	rows := reader.Unchecked().All(list)
	require.Len(t, rows, count)
	lines := strings.Split(strings.TrimSuffix(reader.Get(list+"&format=ndjson").Want(200).Body, "\n"), "\n")
	require.Len(t, lines, count)
	records, err := csv.NewReader(strings.NewReader(reader.Get(list + "&format=csv").Want(200).Body)).ReadAll()
	require.NoError(t, err)
	require.Len(t, records, 1+count)

	columns := map[string][]string{}
	for i, row := range rows {
		require.JSONEq(t, row.Body, lines[i])
		require.Len(t, row.Value(""), len(records[0]))
		for j, name := range records[0] {
			columns[name] = append(columns[name], records[1+i][j])
		}
		require.Equal(t, fmt.Sprint(row.Int("id"), row.Int("amount")), columns["id"][i]+" "+columns["amount"][i])
	}
	return columns
}

func TestExportOfPaymentsAndTransfers(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		order, wallet := dueOrder(c, 1000)
		c.Admin().Keyed().Post(order+"/payments", fromWallet(wallet, 400)).Want(201)
		id := harness.Unique("@SUM(1)")
		c.Admin().Post(order+"/payments", harness.M{"provider": "Crédit, \"Nord\"", "external_id": id, "amount": 5, "currency": "EUR"}).Want(201)
		payments := exportedMoney(t, c, fmt.Sprint("/payments?order_id=", harness.ID(order)), 2)
		assert.Equal(t, []string{"Crédit, \"Nord\"", "wallet"}, payments["provider"])
		assert.Equal(t, []string{"'" + id, ""}, payments["external_id"])

		id = harness.Unique("move")
		c.Admin().Post(wallet+"/debits", harness.M{"amount": 7, "external_id": id, "memo": "=1+1\nsecond line"}).Want(201)
		transfers := exportedMoney(t, c, "/transfers?external_id="+id, 1)
		assert.Equal(t, []string{"'=1+1\nsecond line"}, transfers["memo"])
		assert.Equal(t, []string{""}, transfers["destination"])
	})
}

func TestExportOfEntriesGoesBeyondOnePage(t *testing.T) {
	t.Parallel()
	harness.Each(t, func(t *testing.T, c *harness.Cluster) {
		wallet := newWallet(c, 1000)
		harness.Together(t, 10, func(int) bool {
			for range 51 {
				c.Admin().Unchecked().Keyed().Post(wallet+"/debits", harness.M{"amount": 1}).Want(201)
			}
			return true
		})
		entries := exportedMoney(t, c, wallet+"/entries?limit=200", 511)
		assert.Equal(t, "-1", entries["amount"][0], "a negative number is not a formula")
		assert.Equal(t, "490", entries["balance_after"][0])
	})
}
