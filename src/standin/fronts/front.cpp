// A front holds only the name and the symbol version that a program asks the loader for. The functions are those of
// the one library behind all of them, where they have no version and so satisfy any.
