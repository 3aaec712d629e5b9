"""Dynamic data flow on objects, with structs as classes. docs/objects.md gives the meaning."""
