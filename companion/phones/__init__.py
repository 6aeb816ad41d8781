"""What phones may ask of the service, who may ask it, and where."""
