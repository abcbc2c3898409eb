#paths
#parameters
#responses
#schemas
