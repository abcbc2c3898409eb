package commit

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"orderd/internal/store"
)

// A small change to a large order is answered with the whole order. So that each such answer does not cost its size again,
// a large member, such as the lines, is stored once as a part, and the answers hold its hash.
const (
	minPart = 8 << 10
	// partMark stands on both sides of a hash. JSON never holds a control character as it is.
	partMark = "\x01"
	// A part is shared only by the answers of one day, so it is known to be unused a day after those expire,
	// and nothing has to count its users. The last hour is for a repeat that is running at that moment.
	partPeriod    = 24 * time.Hour
	partRetention = partPeriod + retention + time.Hour
)

// storeParts stores the large members of a JSON object, and returns the rest.
func storeParts(tx *store.Tx, subject string, body []byte) (rest []byte, _ error) {
	if len(body) < minPart {
		return body, nil
	}
	dec := jsontext.NewDecoder(bytes.NewBuffer(body), jsontext.AllowDuplicateNames(true))
	if _, err := dec.ReadToken(); err != nil {
		return nil, err
	}
	copied := 0
	for dec.PeekKind() != '}' {
		value, err := dec.ReadValue() // names and values, in turn
		if err != nil {
			return nil, err
		}
		if len(value) < minPart {
			continue
		}
		hash := fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%d %s %x",
			tx.Now().Time().Truncate(partPeriod).Unix(), subject, sha256.Sum256(value))))
		if err := tx.Exec(`INSERT INTO answer_parts (subject, hash, created_at, body) VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING`,
			subject, hash, tx.Now(), string(value)); err != nil {
			return nil, err
		}
		end := int(dec.InputOffset())
		rest = append(append(rest, body[copied:end-len(value)]...), partMark+hash+partMark...)
		copied = end
	}
	return append(rest, body[copied:]...), nil
}

// joinParts undoes storeParts.
func joinParts(tx *store.Tx, subject string, rest []byte) ([]byte, error) {
	pieces := bytes.Split(rest, []byte(partMark))
	for i := 1; i < len(pieces); i += 2 {
		if err := tx.Get(&pieces[i], `SELECT body FROM answer_parts WHERE subject = ? AND hash = ?`, subject, string(pieces[i])); err != nil {
			return nil, err
		}
	}
	return bytes.Join(pieces, nil), nil
}
