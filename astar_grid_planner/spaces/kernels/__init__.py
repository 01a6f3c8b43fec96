"""What all compiled searches share."""
