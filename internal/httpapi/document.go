package httpapi

// DecodeDocument is Decode for a JSON object that does not come in a request, such as a line of a file.
func DecodeDocument(document []byte, in Input) error {
	object, err := asObject(document)
	if err != nil {
		return err
	}
	if err := unmarshal(object, in, nil); err != nil {
		return err
	}
	var faults Faults
	in.Check(&faults)
	return faults.Err()
}
