#paths
#parameters
#responses
#schemas
    StockEventData: {not: {}}
    StockLevel: {not: {}}
