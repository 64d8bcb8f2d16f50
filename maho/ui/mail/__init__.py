"""The Mail page: native widgets over the same helper operations as the agent tools."""
