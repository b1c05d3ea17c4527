/* The code under test in most system tests, which refer to its line numbers. */
int sign(int number) {
    if (number < 0)
        return -1;
    if (number > 0)
        return 1;
    return 0;
}

int twice(int number) {
    return 2 * number;
}

int thrice(int number) {
    return 3 * number;
}

int opened(void) {
    return 4;
}

int closed(void) {
    return 5;
}
