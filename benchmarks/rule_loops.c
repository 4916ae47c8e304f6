/* The two rules of rules.py as plain C loops. Usage: rule_loops squares|kayles TO
   It prints its seconds, then the sum of the values. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { VALUES = 4096 };
static int seen[VALUES]; /* seen[v] == n if a move from heap n reaches the value v */

static int mex(int n) {
    int value = 0;
    while (seen[value] == n) value++;
    return value;
}

static void squares(int *g, int to) {
    for (int n = 1; n <= to; n++) {
        for (int k = 1; k * k <= n; k++) seen[g[n - k * k]] = n;
        g[n] = mex(n);
    }
}

static void kayles(int *g, int to) {
    for (int n = 1; n <= to; n++) {
        for (int take = 1; take <= 2 && take <= n; take++)
            for (int left = 0; left <= (n - take) / 2; left++)
                seen[g[left] ^ g[n - take - left]] = n;
        g[n] = mex(n);
    }
}

int main(int count, char **arguments) {
    if (count != 3) return 2;
    int to = atoi(arguments[2]);
    int *g = calloc(to + 1, sizeof *g);
    if (!g) return 1;
    clock_t started = clock();
    (strcmp(arguments[1], "squares") ? kayles : squares)(g, to);
    double seconds = (double)(clock() - started) / CLOCKS_PER_SEC;
    long long sum = 0;
    for (int n = 0; n <= to; n++) sum += g[n];
    printf("%f %lld\n", seconds, sum);
    free(g);
    return 0;
}
