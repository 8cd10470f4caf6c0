"""Private. What people decide about an audit: reviews, decisions in bulk, precedents and the sign-off."""
