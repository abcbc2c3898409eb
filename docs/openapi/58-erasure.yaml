#paths
#parameters
#responses
#schemas
    ErasureEventData: {not: {}}
