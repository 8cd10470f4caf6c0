// What script adds to pages that already work without it.
