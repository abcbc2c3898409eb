#paths
#parameters
#responses
#schemas
    SupportEventData: {not: {}}
