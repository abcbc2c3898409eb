#paths
#parameters
#responses
#schemas
    DatabaseEventData:
      description: The data of `database.restored`. The events between `last_position` and this one's position are lost, with their changes.
      type: object
      additionalProperties: false
      required: [last_position, last_event_at, skipped_ids]
      properties:
        last_position: {type: integer, minimum: 0, description: "The position of the last event that the backup holds, or 0."}
        last_event_at: {type: [string, 'null'], format: date-time, description: The time of that event.}
        skipped_ids: {type: integer, minimum: 1, description: How many ids of each kind were left out.}
