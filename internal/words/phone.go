package words

import "regexp"

// dialPrefix matches what stands before the national part of a phone number: a country's code, a 0, or both.
// No country's code is the beginning of another.
var dialPrefix = regexp.MustCompile(`^\W*(?:(?:\+|00) ?(1|7|2[07]|3[0-469]|4[013-9]|5[1-8]|6[0-6]|8[1246]|9[0-58]|\d{3})\W*0?|0)`)

// phoneLike matches a search that may be a phone number. A shorter one is more likely a postal code.
var phoneLike = regexp.MustCompile(`^\W*(?:\d\W*){8,}$`)

// Phone returns the texts by which a phone number is found: the number as it is, and its national part.
// So +49 30 123456 and 030 123456 find each other.
func Phone(number string) []string { return []string{number, dialPrefix.ReplaceAllString(number, "")} }

// dialled returns the national part of a search that is a phone number with a prefix.
func dialled(text string) (national string, ok bool) {
	if !phoneLike.MatchString(text) || !dialPrefix.MatchString(text) {
		return "", false
	}
	folded, _ := fold(dialPrefix.ReplaceAllString(text, ""))
	return word(folded), len(folded) >= minNational
}

// minNational keeps a number like 00000012 from finding all that begins with 12.
const minNational = 7
