"""What every job shares in conversation: lists, help, typed answers, and asking "which one?"."""
