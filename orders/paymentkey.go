package orders

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"orderd/internal/store"
)

// A payment key is od-INSTALLATION-RANDOM-ID. The first part tells our keys from another shop's on the same provider account.
// The second tells an order from one with the same id that a restore lost. An order of format 1 has only its id.
var paymentKey = regexp.MustCompile(`^(od-([0-9a-z]+)-[0-9a-z]+-)?([0-9]+)$`)

// PaymentKey names the order to a payment provider.
func (o *Order) PaymentKey() string { return o.KeyPrefix + strconv.FormatInt(o.ID, 10) }

func (s *Service) newKeyPrefix() string {
	const randomLength = 8 // 40 bits, against a second order with the same id
	return "od-" + s.installation + "-" + strings.ToLower(rand.Text()[:randomLength]) + "-"
}

// FindByKey returns the id of the order that has a payment key, or 0. foreign says that it is another installation's key.
func (s *Service) FindByKey(ctx context.Context, key string) (id int64, foreign bool, err error) {
	parts := paymentKey.FindStringSubmatch(strings.ToLower(strings.TrimSpace(key)))
	if parts == nil {
		return 0, false, nil
	}
	prefix, installation := parts[1], parts[2]
	if prefix != "" && installation != s.installation {
		return 0, true, nil
	}
	named, _ := strconv.ParseInt(parts[3], 10, 64) // one that is too large becomes an id that no order has
	_, err = s.db.Read(ctx).Find(&id, `SELECT id FROM orders WHERE id = ? AND key_prefix = ?`, named, prefix)
	return id, false, err
}

// installationOf returns the database's name in payment keys, which it chooses at the first start.
func installationOf(ctx context.Context, db *store.DB) (string, error) {
	const query = `SELECT value FROM counters WHERE name = 'installation'`
	var number int64
	found, err := db.Read(ctx).Find(&number, query)
	if !found && err == nil {
		err = db.Write(ctx, func(tx *store.Tx) error {
			if found, err := tx.Find(&number, query); found || err != nil {
				return err
			}
			// It follows from the first event, if there is one, so that one backup gets the same name each time that it is upgraded.
			seed := rand.Text()
			const first = `SELECT request_id || ' ' || at FROM events WHERE position = (SELECT min(position) FROM events)`
			if _, err := tx.Find(&seed, first); err != nil {
				return err
			}
			sum := sha256.Sum256([]byte(seed))
			number = int64(binary.BigEndian.Uint64(sum[:]) >> 13) // 51 bits, which are ten characters
			return tx.Exec(`INSERT INTO counters (name, value) VALUES ('installation', ?)`, number)
		})
	}
	if err != nil {
		return "", fmt.Errorf("naming the installation: %w", err)
	}
	return strconv.FormatInt(number, 36), nil
}
