package main

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// A plant is a fault, and the test that must catch it.
type plant struct {
	fault, file string
	edits       []edit
	in, test    string
}

// An edit replaces text that stands exactly once in its file.
type edit struct{ old, new string }

func (p plant) apply(source string) (string, error) {
	for _, e := range p.edits {
		if n := strings.Count(source, e.old); n != 1 {
			return "", fmt.Errorf("the plant no longer applies: %s has %q %d times", p.file, e.old, n)
		}
		source = strings.Replace(source, e.old, e.new, 1)
	}
	return source, nil
}

// setup is the one set-up on which a black-box test meets the fault.
func (p plant) setup() string {
	if strings.Contains(p.file, "postgres") {
		return "postgres"
	}
	return "sqlite"
}

var topics = map[string][]plant{
	"writes":   writesPlants,
	"storage":  storagePlants,
	"upgrades": upgradesPlants,
	"money":    moneyPlants,
	"goods":    goodsPlants,
	"callers":  callersPlants,
	"support":  supportPlants,
}

// choose returns the plants whose "topic: fault" matches, with that as their name.
func choose(wanted *regexp.Regexp) (chosen []plant) {
	for _, topic := range slices.Sorted(maps.Keys(topics)) {
		for _, p := range topics[topic] {
			p.fault = topic + ": " + p.fault
			if wanted.MatchString(p.fault) {
				chosen = append(chosen, p)
			}
		}
	}
	return chosen
}
