#include "capture/observer.h"

Observer *observers;

void observe(Observer *observer) {
    Observer **end = &observers;
    while (*end)
        end = &(*end)->next;
    *end = observer;
}
