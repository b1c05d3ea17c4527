package slugs

import "testing"

func TestMake(t *testing.T) {
	cases := []struct {
		name, title string
		limit       int
		want        string
	}{
		{"two words", "Hello World", 40, "hello-world"},
		{"other words", "Green Apple", 40, "green-apple"},
		{"digits", "Top 10!", 40, "top-10"},
		{"just fits", "Hello World", 11, "hello-world"},
		{"too long", "Hello World", 10, "hello"},
	}
	for _, c := range cases {
		c := c
		t.Run(c.name, func(t *testing.T) {
			if got := Make(c.title, c.limit); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}
