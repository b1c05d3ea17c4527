module slugs

go 1.20
