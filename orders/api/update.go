package api

import (
	"errors"

	"orderd/internal/access"
	"orderd/internal/commit"
	"orderd/internal/events"
	"orderd/internal/httpapi"
	"orderd/orders"
	"orderd/workflow"
)

// Update makes change the request's write to the order in its path, and answers with what change returns.
func Update(r *httpapi.Request, shop *orders.Service, change func(*orders.Edit) (httpapi.Answer, error)) (httpapi.Answer, error) {
	var answer httpapi.Answer
	return r.Write(func(call *commit.Call) error {
		_, err := shop.Update(r.Context(), call, r.PathID, func(e *orders.Edit) (err error) {
			answer, err = change(e)
			return err
		})
		return ShowConflict(err, shop.Flow, r.Caller)
	}, func() httpapi.Answer { return answer })
}

// ShowConflict puts the order that a stale write met into the form that caller may see. It passes on any other error.
func ShowConflict(err error, flow *workflow.Workflow, caller *access.Caller) error {
	if stale, ok := errors.AsType[*events.StaleError](err); ok {
		if o, ok := stale.Current.(*orders.Order); ok {
			stale.Current, stale.Hidden = newView(o, flow, caller), hiddenFrom(caller.Role)
		}
	}
	return err
}

// UpdateAndShow is Update for a write that may name a version, and that answers with the order as it is committed.
func UpdateAndShow(r *httpapi.Request, shop *orders.Service, version events.Version, change func(*orders.Edit) error,
) (httpapi.Answer, error) {
	var edited *orders.Order
	return r.Write(func(call *commit.Call) error {
		_, err := shop.Update(r.Context(), call, r.PathID, func(e *orders.Edit) error {
			if err := e.Expect(version); err != nil {
				return err
			}
			edited = e.Order
			return change(e)
		})
		return ShowConflict(err, shop.Flow, r.Caller)
	}, func() httpapi.Answer {
		return httpapi.OK(newView(edited, shop.Flow, r.Caller)).WithVersion(edited.Version)
	})
}
