#paths
#parameters
#responses
#schemas
    DatabaseEventData: {not: {}}
