package orders

// Index makes the order findable by texts, in place of what source gave before. A source is like payment:7 or shipment:3.
func (e *Edit) Index(source string, texts ...*string) error { return nil }

// indexOwnWords ends every write. e.initial is the order as it was read, which is the zero Order for a new one.
func (e *Edit) indexOwnWords() error { return nil }
