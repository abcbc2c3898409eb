#paths
#parameters
#responses
#schemas
    StockEventData: {not: {}}
