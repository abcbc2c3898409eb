# A fuller shop than the built-in workflow. Try it:
#
#   orderd workflow diagram examples/workflow.yaml
#   orderd --workflow examples/workflow.yaml

initial: cart

states:
  cart: {editable: true}
  pending_payment:
    timeout: {after: 1h, apply: expire}
  paid: {}
  approved: {}
  shipped: {}
  delivered:
    # Returns are open for 30 days. No timer fires while an order holds a provider's money, so an order paid by card
    # stays here until the backend completes it. The guard return_window_closed is what ends its returns.
    timeout: {after: 720h, apply: complete}
  return_requested: {}
  returned: {}
  completed: {}
  cancelled: {}

transitions:
  checkout:
    from: [cart]
    to: pending_payment
    roles: [backend, customer]
    guards:
      - {code: empty_cart, require: len(lines) > 0, message: The cart is empty.}

  back_to_cart:
    from: [pending_payment]
    to: cart
    roles: [backend, customer]
    guards:
      - code: payment_started
        require: amount_paid == amount_refunded
        message: Part of the order is paid already.

  # Entering a state again starts its timeout again.
  extend: {from: [pending_payment], to: pending_payment, roles: [backend, support]}

  # No roles: only the timer and an admin apply it.
  expire: {from: [pending_payment], to: cancelled, effect: void}

  pay: {from: [pending_payment], to: paid, roles: [backend, customer], effect: settle}

  approve: {from: [paid], to: approved, roles: [support]}

  ship:
    from: [paid, approved]
    to: shipped
    roles: [backend, warehouse]
    guards:
      - code: needs_approval
        require: total < 100000 || status == "approved"
        message: An order of 1,000.00 or more ships once support has approved it.
      - code: refunded
        require: amount_refunded == 0 || amount_refunded < amount_paid
        message: The order was refunded in full.

  deliver: {from: [shipped], to: delivered, roles: [backend, warehouse]}

  request_return:
    from: [delivered]
    to: return_requested
    roles: [backend, support, customer]
    guards:
      - code: return_window_closed
        require: due_at == nil || now() < due_at
        message: The time for returns is over.
      - code: final_sale
        require: metadata.final_sale != true || role == "support"
        message: This order cannot be returned.

  accept_return: {from: [return_requested], to: returned, roles: [warehouse], effect: void}
  reject_return: {from: [return_requested], to: completed, roles: [support, warehouse]}
  complete: {from: [delivered], to: completed, roles: [backend]}

  cancel:
    from: [pending_payment, paid, approved]
    to: cancelled
    roles: [backend, support, customer]
    effect: void
