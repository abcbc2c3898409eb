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
    timeout: {after: 720h, apply: complete} # a customer may ask for a return for 30 days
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

  # Its roles and guards also decide who may record a shipment, and when. The last parcel applies it.
  # Each guard passes once no unit is open, so that an order whose other lines were cancelled can move on.
  ship:
    from: [paid, approved]
    to: shipped
    roles: [backend, warehouse]
    effect: ship
    guards:
      - code: needs_approval
        require: open_units == 0 || total - amount_cancelled < 100000 || status == "approved"
        message: An order of 1,000.00 or more ships once support has approved it.
      - code: refunded
        require: open_units == 0 || amount_refunded == 0 || amount_refunded < amount_paid
        message: The order was refunded in full.
      - code: disputed
        require: open_units == 0 || "disputed" not in attention
        message: A payment of the order is disputed.
      - code: underpaid
        require: open_units == 0 || "underpaid" not in attention
        message: The order is not paid in full.

  deliver: {from: [shipped], to: delivered, roles: [backend, warehouse]}

  request_return:
    from: [delivered]
    to: return_requested
    roles: [backend, support, customer]
    guards:
      - code: final_sale
        require: metadata.final_sale != true || role == "support"
        message: This order cannot be returned.

  # The warehouse first records what came back, with POST /orders/{id}/returns. Only those units are owed back,
  # so this transition has no effect: void would give back the whole order for one mug.
  accept_return:
    from: [return_requested]
    to: returned
    roles: [warehouse]
    guards:
      - code: nothing_returned
        require: any(lines, .returned > 0)
        message: Record the units that came back first.

  reject_return: {from: [return_requested], to: completed, roles: [support, warehouse]}
  complete: {from: [delivered], to: completed, roles: [backend]}

  cancel:
    from: [pending_payment, paid, approved]
    to: cancelled
    roles: [backend, support, customer]
    effect: void
