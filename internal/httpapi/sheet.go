package httpapi

import (
	"context"
	"errors"
	"net/http"
	"time"
)

func (l *listing[T]) exportSheet(context.Context, http.ResponseWriter, *time.Location) error {
	return errors.ErrUnsupported
}
