#include "capture/observer.h"

Observer *observers;
bool is_scouting;

void observe(Observer *observer) {
    Observer **end = &observers;
    while (*end)
        end = &(*end)->next;
    *end = observer;
}

void stop_observing(Observer *observer) {
    Observer **place = &observers;
    while (*place != observer)
        place = &(*place)->next;
    *place = observer->next;
    observer->next = NULL;
}
