// Package words is the index by which a search finds orders. It is one table, the same on both engines.
//
// A text is folded, so that letter case and accents do not matter, and cut into parts at every space and punctuation mark.
// Each part, joined with all that follow it, is stored as a word: "+49 30 1234" gives 49301234, 301234 and 1234.
// So a search can begin at any part, and can be spaced or punctuated in any way.
package words

import (
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// maxWord is how many characters of a word are kept, and so how many of a search's word are compared.
const maxWord = 64

// plainLetters are for the Latin letters that Unicode does not take apart into a plain letter and an accent.
var plainLetters = map[rune]string{
	'ø': "o", 'ł': "l", 'đ': "d", 'ð': "d", 'þ': "th", 'æ': "ae", 'œ': "oe", 'ı': "i", 'ħ': "h", 'ŧ': "t", 'ə': "e",
	'ʼ': "'", 'ʻ': "'", // apostrophes that count as letters
}

// unspaced are the scripts that put no spaces into names, so that any character may begin a word.
var unspaced = []*unicode.RangeTable{
	unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar,
	{R16: []unicode.Range16{{Lo: 0x1100, Hi: 0x1112, Stride: 1}}}, // the consonants that begin a Korean syllable
}

// fold returns a text's letters and digits in their plain forms, and where in them each of its parts begins.
func fold(text string) (folded []rune, starts []int) {
	inPart := false
	add := func(c rune) {
		isWord := unicode.IsLetter(c) || unicode.IsNumber(c) || unicode.Is(unicode.Mc, c)
		if isWord && (!inPart || (c > unicode.MaxASCII && unicode.In(c, unspaced...))) {
			starts = append(starts, len(folded))
		}
		if inPart = isWord; isWord {
			folded = append(folded, c)
		}
	}
	for _, c := range cases.Fold().String(norm.NFKD.String(text)) {
		if c <= unicode.MaxASCII {
			add(c)
		} else if plain, ok := plainLetters[c]; ok {
			for _, letter := range plain {
				add(letter)
			}
		} else if !unicode.In(c, unicode.Mn, unicode.Cf) { // accents, and invisible marks like the soft hyphen
			add(c)
		}
	}
	return folded, starts
}

func word(folded []rune) string { return string(folded[:min(len(folded), maxWord)]) }

// split returns the words that are stored for a text.
func split(text string) []string {
	folded, starts := fold(text)
	words := make([]string, len(starts))
	for i, start := range starts {
		words[i] = word(folded[start:])
	}
	return words
}
