#paths
#parameters
#responses
#schemas
    FulfillmentEventData: {not: {}}
