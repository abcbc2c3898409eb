package problem

import "time"

// Kind is a class of problem. Cause and Remedy are the text of the page at /problems/{Code}.
type Kind struct {
	Code   string
	Status int
	Title  string
	Cause  string
	Remedy string

	retryAfter time.Duration
}

// Kinds lists every kind, in order of status.
var Kinds = []*Kind{
	InvalidRequest, UnknownTransition, Unauthorized, Forbidden, NotFound, MethodNotAllowed,
	Conflict, TransitionBlocked, Locked, LockLost, NotEditable, NotErasable, Duplicate, PreconditionFailed, TooLarge,
	InsufficientFunds, CurrencyMismatch, AmountOutOfRange, QuantityOutOfRange, NotRefundable, IdempotencyKeyReused,
	RateLimited, Internal, Unavailable,
}

// The kinds. A 4xx always means that nothing changed.
var (
	InvalidRequest = &Kind{
		Code: "invalid-request", Status: 400, Title: "Invalid request",
		Cause:  "The body, a header or a query parameter does not have the form that this route takes.",
		Remedy: "Fix each fault listed in errors. Its pointer leads to the member of the body at fault.",
	}
	UnknownTransition = &Kind{
		Code: "unknown-transition", Status: 400, Title: "Unknown transition",
		Cause:  "The workflow has no transition of that name.",
		Remedy: "Use one of the names in known. GET /workflow describes them.",
	}
	Unauthorized = &Kind{
		Code: "unauthorized", Status: 401, Title: "Unauthorized",
		Cause:  "The request had no key or token, or one that is unknown, revoked or expired.",
		Remedy: "Send Authorization: Bearer with a live key or token. A new server writes its first key to orderd.key.",
	}
	Forbidden = &Kind{
		Code: "forbidden", Status: 403, Title: "Forbidden",
		Cause:  "The credential is good, but its role may not do this, or the article belongs to another editor.",
		Remedy: "Use a key whose role allows it. GET /me shows who you are.",
	}
	NotFound = &Kind{
		Code: "not-found", Status: 404, Title: "Not found",
		Cause:  "There is no such route or thing. To a customer, another customer's order or wallet looks the same.",
		Remedy: "Check the path and the id.",
	}
	MethodNotAllowed = &Kind{
		Code: "method-not-allowed", Status: 405, Title: "Method not allowed",
		Cause:  "The path exists, but not with this method. A GET never changes anything.",
		Remedy: "Use a method from the Allow header.",
	}
	Conflict = &Kind{
		Code: "conflict", Status: 409, Title: "Version conflict",
		Cause: "Someone changed the thing after you read it: the version, count or fence that you sent is not the current one. " +
			"Revoking the last admin key is a conflict too.",
		Remedy: "Look at current and changed_fields. If your change still makes sense, send it again with current_version.",
	}
	TransitionBlocked = &Kind{
		Code: "transition-blocked", Status: 409, Title: "Transition blocked",
		Cause:  "The order is in the wrong status for this transition, its total changed, a guard refuses, or an item is out of stock.",
		Remedy: "Read blockers. After a double click, current_status shows that the first click did the work.",
	}
	Locked = &Kind{
		Code: "locked", Status: 409, Title: "Locked", retryAfter: time.Second,
		Cause:  "Someone else held the lock for as long as this request could wait.",
		Remedy: "Send the same request again after Retry-After seconds. GET /locks/{name} shows who holds a lease.",
	}
	LockLost = &Kind{
		Code: "lock-lost", Status: 409, Title: "Lock lost",
		Cause:  "The Lock-Token no longer holds the lock: it lapsed, or was released.",
		Remedy: "Stop the work that the lock protected. Take the lock again, and read afresh before you go on.",
	}
	NotEditable = &Kind{
		Code: "not-editable", Status: 409, Title: "Not editable",
		Cause:  "An order's lines and customer change only in an editable status, and its lines only until a unit is shipped or cancelled.",
		Remedy: "Move the order back to an editable status, or cancel it and create another.",
	}
	NotErasable = &Kind{
		Code: "not-erasable", Status: 409, Title: "Not erasable",
		Cause:  "The shop still has business with the person: an order is under way, money is owed or disputed, or a wallet is not empty.",
		Remedy: "Settle each of the reasons, then ask again.",
	}
	Duplicate = &Kind{
		Code: "duplicate", Status: 409, Title: "Duplicate",
		Cause:  "The reference or external_id already names something else, or the thing was already reversed.",
		Remedy: "Look up what holds the name. If this really is something new, give it another.",
	}
	PreconditionFailed = &Kind{
		Code: "precondition-failed", Status: 412, Title: "Precondition failed",
		Cause:  "The If-Match header does not name the current version.",
		Remedy: Conflict.Remedy,
	}
	TooLarge = &Kind{
		Code: "too-large", Status: 413, Title: "Body too large",
		Cause:  "The body is larger than 1 MiB.",
		Remedy: "Store large content elsewhere, and send a link to it.",
	}
	InsufficientFunds = &Kind{
		Code: "insufficient-funds", Status: 422, Title: "Insufficient funds",
		Cause:  "The wallet's balance is below the amount.",
		Remedy: "Credit the wallet or lower the amount. The same Idempotency-Key may be used again.",
	}
	CurrencyMismatch = &Kind{
		Code: "currency-mismatch", Status: 422, Title: "Currency mismatch",
		Cause:  "A wallet holds another currency than the transfer or the order. orderd never converts.",
		Remedy: "Use the customer's wallet in that currency.",
	}
	AmountOutOfRange = &Kind{
		Code: "amount-out-of-range", Status: 422, Title: "Amount out of range",
		Cause: "An amount or a sum would pass 2^53-1, a total would be negative, or the amount is more than is due or refundable. " +
			"An order takes at most 1,000 payments.",
		Remedy: "Check that amounts are in minor units. The detail gives the bound.",
	}
	QuantityOutOfRange = &Kind{
		Code: "quantity-out-of-range", Status: 422, Title: "Quantity out of range",
		Cause:  "The request names more units than are left to ship, cancel or return, or a count of stock would be out of range.",
		Remedy: "Read the order again. The detail names the line and what is left of it.",
	}
	NotRefundable = &Kind{
		Code: "not-refundable", Status: 422, Title: "Not refundable",
		Cause: "Stripe reports its own refunds, a disputed payment waits for the outcome, and an order's transfer is undone only by its order. " +
			"A reversed payment takes no refund, and store credit is reversed before its payment.",
		Remedy: "Refund in Stripe, wait for the dispute to close, or refund the order's payment.",
	}
	IdempotencyKeyReused = &Kind{
		Code: "idempotency-key-reused", Status: 422, Title: "Idempotency key reused",
		Cause:  "This Idempotency-Key was used for a different request in the last 24 hours.",
		Remedy: "Make a new key for each new request. Reuse one only to repeat the very same request.",
	}
	RateLimited = &Kind{
		Code: "rate-limited", Status: 429, Title: "Rate limited", retryAfter: time.Second,
		Cause:  "A rate limit is used up. The refusal itself consumed nothing.",
		Remedy: "Try again after Retry-After seconds.",
	}
	Internal = &Kind{
		Code: "internal", Status: 500, Title: "Internal error",
		Cause:  "Something failed that should not. Whether a write took effect is unknown.",
		Remedy: "Repeat with the same Idempotency-Key. The server's log has the cause under request_id.",
	}
	Unavailable = &Kind{
		Code: "unavailable", Status: 503, Title: "Unavailable", retryAfter: time.Second,
		Cause:  "The server is overloaded, its disk is full, or a store is down. Whether a write took effect is unknown.",
		Remedy: "Repeat with the same Idempotency-Key after Retry-After seconds. GET /readyz names what is down.",
	}
)
