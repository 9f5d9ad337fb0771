"""What the keyphrase methods share."""
