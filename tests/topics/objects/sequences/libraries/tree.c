/* The constructor takes its own type, NULL is a tree, and main reads input. Everything is static. */
#include <stdio.h>
#include <stdlib.h>

struct tree { int key; struct tree *left, *right; };

static struct tree *insert(struct tree *t, int key) {
    if (!t) { t = calloc(1, sizeof *t); t->key = key; }
    else if (key < t->key) t->left = insert(t->left, key);
    else if (key > t->key) t->right = insert(t->right, key);
    return t;
}
static struct tree *find(struct tree *t, int key) {
    return !t || t->key == key ? t : find(key < t->key ? t->left : t->right, key);
}
static int size(struct tree *t) { return t ? 1 + size(t->left) + size(t->right) : 0; }
static void plant(struct tree **root, int key) { *root = insert(*root, key); }

int main(int argc, char **argv) {
    struct tree *root = insert(NULL, 7);
    int key;
    while (scanf("%d", &key) == 1) plant(&root, key);
    if (argc > 1) return find(root, atoi(argv[1])) != NULL;
    return size(root);
}
