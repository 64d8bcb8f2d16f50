"""An address's servers. `search` loads DNS, HTTP and XML libraries, so import it only to use it."""
