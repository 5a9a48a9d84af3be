#include "commands.h"

int main(int count, char **words)
{
    return run_kerf(count, words);
}
