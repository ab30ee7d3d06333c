#include "bitstep/main.hpp"

#include "bitstep/games.hpp"

int main(int argc, char** argv) {
    return bitstep::main(argc, argv, bitstep::stock_games());
}
