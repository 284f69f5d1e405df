from voicehost.cli import main

main()
