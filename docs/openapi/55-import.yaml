#paths
#parameters
#responses
#schemas
    ImportEventData: {not: {}}
