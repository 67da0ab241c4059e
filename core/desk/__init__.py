"""The desk's share of the core: asking for a link in a chat, and searching the ledger."""
