from publius.cli import main

main()
