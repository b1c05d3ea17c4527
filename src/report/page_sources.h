/* The files in page/, which the build embeds. */
#pragma once

extern const char tk_page_body[];
extern const char tk_page_style[];
extern const char tk_page_script[];
