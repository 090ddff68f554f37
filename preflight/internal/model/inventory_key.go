package model

// InventoryKey returns the key of a kind in Inventory.Kinds. It is the same for all versions of the kind.
func InventoryKey(ref Ref) string { return ref.Kind + "." + ref.Group() }
